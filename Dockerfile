# One image serves as coordinator, worker and client.

# The defaults are in the FROM lines, because Compose 1 passes an unset variable as empty.
ARG GO_IMAGE
ARG BASE_IMAGE

FROM ${GO_IMAGE:-golang:1.26.8-bookworm} AS build
WORKDIR /source
# The modules get a layer of their own, which outlasts changes to the code.
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /evofarm ./cmd/evofarm

# This is Debian with Python, for the commands of pushed games.
FROM ${BASE_IMAGE:-python:3.14.6-slim-trixie}
# For rediss:// and tls:// addresses.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /evofarm /usr/local/bin/evofarm
# A new named volume takes its owner from the folder that it covers.
RUN mkdir /data /bests /secrets && chown 10001:10001 /data /bests /secrets
USER 10001:10001
WORKDIR /data
# Commands run by "exec" find the container's farm through its data folder.
ENV EVOFARM_DATA=/data
ENTRYPOINT ["evofarm"]
