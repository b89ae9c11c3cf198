# The image that the Helm chart runs: docker build -t kin .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --release --locked --package kubectl-kin --bin kin

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/kin /usr/local/bin/kin
USER 65532:65532
EXPOSE 7467
ENTRYPOINT ["/usr/local/bin/kin"]
