# Builds the npm tarballs on each platform, and runs the demo with them. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  npm-package:
    strategy:
      fail-fast: false
      matrix:
        # An older Linux, because the program needs at least the glibc that it was built with.
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: win32-x64, runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      # The steps of `make npm-package`, whose paths are not those of Windows.
      - run: python -m pip install '.[npm]'
      - run: python npm/build.py dist/npm
      - run: bash npm/demo.sh dist/npm
      - uses: actions/upload-artifact@v4
        with:
          name: npm-${{ matrix.platform }}
          path: dist/npm/*.tgz
          if-no-files-found: error
