# Builds the module, and nothing else: docker build --output . .
# Workers need no image of their own. The game reaches them by "evofarm game push".
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    make rustc cargo ca-certificates libstd-rust-dev-wasm32 lld-14
WORKDIR /source
COPY . .
RUN make --always-make

FROM scratch
COPY --from=build /source/mygame.wasm /
