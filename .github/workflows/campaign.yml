# A million live value checks, on seeds that the commit gives. docs/generated.md describes it.
name: Campaign

on:
  schedule:
    - cron: '0 2 * * 6'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:bookworm
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      # A job that is run again takes over the parts that its earlier attempt finished.
      - uses: actions/cache/restore@v4
        with:
          path: build/campaign
          key: campaign-${{ github.sha }}-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-${{ github.sha }}-${{ matrix.shard }}-
      - run: make -j"$(nproc)" campaign CAMPAIGN_SHARD=${{ matrix.shard }}/${{ strategy.job-total }}
        timeout-minutes: 330
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: build/campaign
          key: campaign-${{ github.sha }}-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: campaign-${{ matrix.shard }}
          path: build/campaign/
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ci/setup subjects
      - uses: actions/download-artifact@v4
        with:
          pattern: campaign-*
          merge-multiple: true
          path: build/campaign
      - run: make campaign-report
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: |
            build/campaign/index.html
            build/campaign/*/report.html
          overwrite: true
