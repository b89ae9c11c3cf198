# A template: krew.sh fills in what is between braces.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: kin
spec:
  version: "{tag}"
  homepage: "{repository}"
  shortDescription: Show who owns an object and what goes with it
  description: |
    See what a deletion would take before you run it. kin traces the owners,
    children and manager of any object, and plays out its deletion. It only
    reads, and every answer names its blind spots.
  platforms:
    - selector:
        matchLabels:
          os: linux
          arch: amd64
      uri: "{repository}/releases/download/{tag}/kin-{tag}-x86_64-unknown-linux-musl.tar.gz"
      sha256: "{sha256:x86_64-unknown-linux-musl}"
      bin: kubectl-kin
    - selector:
        matchLabels:
          os: linux
          arch: arm64
      uri: "{repository}/releases/download/{tag}/kin-{tag}-aarch64-unknown-linux-musl.tar.gz"
      sha256: "{sha256:aarch64-unknown-linux-musl}"
      bin: kubectl-kin
    - selector:
        matchLabels:
          os: darwin
          arch: amd64
      uri: "{repository}/releases/download/{tag}/kin-{tag}-x86_64-apple-darwin.tar.gz"
      sha256: "{sha256:x86_64-apple-darwin}"
      bin: kubectl-kin
    - selector:
        matchLabels:
          os: darwin
          arch: arm64
      uri: "{repository}/releases/download/{tag}/kin-{tag}-aarch64-apple-darwin.tar.gz"
      sha256: "{sha256:aarch64-apple-darwin}"
      bin: kubectl-kin
    - selector:
        matchLabels:
          os: windows
          arch: amd64
      uri: "{repository}/releases/download/{tag}/kin-{tag}-x86_64-pc-windows-msvc.tar.gz"
      sha256: "{sha256:x86_64-pc-windows-msvc}"
      bin: kubectl-kin.exe
