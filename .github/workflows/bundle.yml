name: bundle

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [".github/workflows/bundle.yml", "packaging/**", "pyproject.toml"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs only where glibc is as new as its builder's, so the version is fixed.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build
        run: python packaging/bootstrap.py bundle
      - name: Unpack the archive somewhere else
        run: |
          mkdir build/unpacked
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --extract dist/*.zip build/unpacked
          else
            tar -xzf dist/*.tar.gz -C build/unpacked
          fi
      - name: Smoke test
        run: python packaging/bootstrap.py smoke build/unpacked/gdstudio --opengl
      - uses: actions/upload-artifact@v4
        with:
          name: gdstudio-${{ runner.os }}
          path: dist/gdstudio-*
          compression-level: 0
          if-no-files-found: error
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: smoke-${{ runner.os }}
          path: build/smoke/*.*
