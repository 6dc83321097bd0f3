name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  gate:
    runs-on: ubuntu-latest
    # Above the target's own time limit, so that the gate stops first and says what is missing.
    timeout-minutes: 330
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: echo "SIGLAB_HOME=$RUNNER_TEMP/siglab" >> "$GITHUB_ENV"
      - run: npm ci

      # Only a second attempt at this very night resumes from what the first one left.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.SIGLAB_HOME }}
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-${{ github.run_id }}-
      - run: for name in mnist radio deepship deepship-demon marmousi2; do node bin/siglab.js data fetch $name; done
      - run: npx nx run siglab:nightly
        env:
          MLFLOW_TRACKING_URI: ${{ secrets.MLFLOW_TRACKING_URI }}
          MLFLOW_TRACKING_TOKEN: ${{ secrets.MLFLOW_TRACKING_TOKEN }}
      - uses: actions/cache/save@v4
        if: ${{ !success() }}
        with:
          path: ${{ env.SIGLAB_HOME }}
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports-${{ github.run_attempt }}
          path: ${{ env.SIGLAB_HOME }}/campaigns
