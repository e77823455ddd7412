# A worker or coordinator that can run this game's commands. The game itself arrives by "evofarm game push".
# First build evofarm's own image, in its checkout: docker build -t evofarm .
FROM evofarm
USER root
# That image has Python. Install here what else your commands need, for example:
# RUN pip install --no-cache-dir numpy
USER 10001:10001
