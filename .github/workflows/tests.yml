name: tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # nothing is pinned or cached, so this meets each week's new releases

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - python: "3.11"
          - python: "3.11"
            lowest: true
          - python: "3.13"
          - python: "3.12"
            cpu: generic # as on Binder
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.cpu
        run: echo "NUMBA_CPU_NAME=${{ matrix.cpu }}" >> "$GITHUB_ENV"
      - name: Install the sandbox, and let it make user namespaces
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: matrix.lowest # without mypy, since NumPy 2.0's stubs lack some of its functions
        run: |
          sed 's/>=/==/' requirements.txt > "$RUNNER_TEMP/lowest.txt"
          python -m pip install -c "$RUNNER_TEMP/lowest.txt" -e ".[test]"
          python -m pytest
      - if: ${{ !matrix.lowest }}
        run: bash .ci/run
