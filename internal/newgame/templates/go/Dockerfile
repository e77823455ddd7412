# Run "go mod vendor" first, as the build cannot reach a checkout of evofarm.
# The image can stand in for evofarm's own.
FROM golang:1.26-bookworm AS build
WORKDIR /source
COPY . .
RUN CGO_ENABLED=0 go build -mod=vendor -trimpath -o /mygame .

FROM debian:12-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /mygame /usr/local/bin/evofarm
RUN mkdir /data /bests /secrets && chown 10001:10001 /data /bests /secrets
USER 10001:10001
WORKDIR /data
ENV EVOFARM_DATA=/data
ENTRYPOINT ["evofarm"]
