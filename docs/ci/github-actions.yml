# For a Mesa repository. Set the variable PASSDIFF_URL to where passdiff can be cloned.
name: passdiff

on:
  pull_request:
  schedule:
    - cron: "0 2 * * *"

permissions:
  contents: read

env:
  PASSDIFF_URL: ${{ vars.PASSDIFF_URL }}
  PASSDIFF_MESA: .

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - run: git clone --depth 1 "$PASSDIFF_URL" /opt/passdiff
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/passdiff/baselines
          key: passdiff-base-${{ env.BASE }}
      - run: /opt/passdiff/tools/gate . "$BASE" --out gate
      - if: always() && hashFiles('gate/report.md') != ''
        run: cat gate/report.md >>"$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: gate
          path: gate

  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - run: git clone --depth 1 "$PASSDIFF_URL" /opt/passdiff
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: campaign
          key: passdiff-campaign-${{ github.run_id }}
          restore-keys: passdiff-campaign-
      - run: /opt/passdiff/passdiff fuzz mesa --engine libfuzzer --time 1h --shard "$SHARD/4" --out campaign
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: campaign

  merge:
    if: always() && github.event_name == 'schedule'
    needs: nightly
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - run: git clone --depth 1 "$PASSDIFF_URL" /opt/passdiff
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: /opt/passdiff/passdiff merge shard-* --out campaign
      - run: cat campaign/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        with:
          path: campaign
          key: passdiff-campaign-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        with:
          name: campaign
          path: campaign
