# Gates a pull request that changes a vbench plugin. Copy it to .github/workflows/. The runner needs
# vbench installed, and the repository a CMakeLists.txt like that of examples/backend.
name: performance
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: self-hosted
    defaults:
      run:
        shell: bash # which fails a pipeline when vbench does
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Build both sides
        run: |
          for side in old new; do
            cmake -S "$side" -B "$side/build"
            cmake --build "$side/build"
          done
      - name: Measure them in paired rounds
        run: |
          vbench ab --baseline old/build/libvbench_example.so --candidate new/build/libvbench_example.so \
            --op triad,dot --n 1e4,2e7 --budget 300 --format md -o reports --force | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: vbench-reports
          path: reports
