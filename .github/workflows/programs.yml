# Other people's code against gcov. docs/programs.md describes it.
name: Programs

on:
  schedule:
    - cron: '0 2 * * 0'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  programs:
    runs-on: ubuntu-latest
    container: debian:bookworm
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64, aarch64, s390x]
    steps:
      - uses: actions/checkout@v4
      - run: make -j"$(nproc)" programs ARCH=${{ matrix.arch }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: programs-${{ matrix.arch }}
          path: build/programs/
