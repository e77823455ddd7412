# Builds the programs for Linux, and nothing else: docker build --output . .
# Workers need no image of their own. The programs reach them by "evofarm game push".
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make g++
WORKDIR /source
COPY . .
RUN make --always-make && mkdir /programs && for source in *.cpp; do cp "${source%.cpp}" /programs; done

FROM scratch
COPY --from=build /programs /
