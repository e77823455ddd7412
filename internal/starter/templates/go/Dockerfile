# Run "go mod vendor" first, as the build cannot reach a checkout of evofarm.
FROM golang:1.26-bookworm AS build
WORKDIR /source
COPY . .
RUN CGO_ENABLED=0 go build -mod=vendor -trimpath -o /mygame .

FROM debian:12-slim
COPY --from=build /mygame /usr/local/bin/evofarm
RUN mkdir /data && chown 10001:10001 /data
USER 10001:10001
WORKDIR /data
ENV EVOFARM_DATA=/data
ENTRYPOINT ["evofarm"]
