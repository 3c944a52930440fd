name: CI

on: [push, pull_request]

permissions:
  contents: read

env:
  WERROR: -Werror

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      # Without git, the checkout is a plain directory, and ci/lint cannot list its files.
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ci/setup
      - run: ci/lint
      - run: make -j"$(nproc)" check-sanitized

  guest:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      # The tests of installed copies make namespaces, which Docker's default profile forbids.
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64, i386, aarch64, arm, ppc64le, s390x, riscv64, loongarch64]
    steps:
      - uses: actions/checkout@v4
      - run: ci/setup
      - run: make -j"$(nproc)" check ARCH=${{ matrix.arch }}
      - run: make check-kernel ARCH=${{ matrix.arch }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: conform-${{ matrix.arch }}
          path: build/conform*/

  # Kernels that are built here: ppc64's from Debian's source, and others through --kernel-source.
  ppc64:
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - uses: actions/checkout@v4
      - run: make -j"$(nproc)" conform ARCH=ppc64 CONFORM_FLAGS='--output tracefs'
      - run: >-
          build/probeproof conform --arch ppc64 --output tracefs --cases cases/kernel
          --out build/conform-kernel

  kernel-source:
    runs-on: ubuntu-latest
    container: debian:bookworm
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64]
    steps:
      - uses: actions/checkout@v4
      - run: ci/setup kernels && apt-get install -y --no-install-recommends linux-source-6.1
      - run: tar -C /usr/src -xf /usr/src/linux-source-6.1.tar.xz
      - run: >-
          make -j"$(nproc)" conform ARCH=${{ matrix.arch }}
          CONFORM_FLAGS='--kernel-source /usr/src/linux-source-6.1'

  # The README's commands, each alone on a bare system.
  bare:
    runs-on: ubuntu-latest
    container:
      image: debian:trixie
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        suite: [bookworm, trixie, sid]
        target: [conform, check]
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: >-
          ci/in-root ${{ matrix.suite }} /srv/roots
          make -j"$(nproc)" WERROR="$WERROR" ${{ matrix.target }}

  # The newest compilers on the newest kernels. Debian has none for i386 any more.
  newest:
    runs-on: ubuntu-latest
    container: debian:sid
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64, aarch64, arm, ppc64le, s390x, riscv64, loongarch64]
        kernel: [sid]
        include:
          - {arch: x86_64, kernel: trixie-backports}
          - {arch: aarch64, kernel: trixie-backports}
    steps:
      - uses: actions/checkout@v4
      - run: ci/setup build && apt-get install -y --no-install-recommends clang-22 lld-22
      - run: >-
          make -j"$(nproc)" conform ARCH=${{ matrix.arch }} KERNEL=${{ matrix.kernel }}
          CONFORM_FLAGS='--cc clang=clang-22'
      - run: >-
          make check-kernel ARCH=${{ matrix.arch }} KERNEL=${{ matrix.kernel }}
          CONFORM_FLAGS='--cc clang=clang-22'

  # Also enforces the share of right values over all guests, which no single job above can.
  report:
    needs: guest
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - uses: actions/checkout@v4
      - run: ci/setup subjects
      - uses: actions/download-artifact@v4
        with:
          pattern: conform-*
          path: build/jobs
      - run: >-
          runner/probeproof-runner conform --out build/report
          --merge build/jobs/*/conform/report.json
          $(find build/jobs -path '*/conform-kernel/report.json')
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: build/report/
