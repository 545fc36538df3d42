# Gates each pipeline against the default branch's earlier runs on one dedicated runner, whose
# spread gives the noise. The runner needs vbench installed.
performance:
  tags: [benchmark]
  resource_group: benchmark # one at a time
  cache:
    key: vbench-history
    paths: [history/]
  script:
    - vbench --preset ci --tag "commit=$CI_COMMIT_SHA" --force -o new.json
    - if [ -d history ]; then vbench compare history new.json --format junit >verdicts.xml; fi
    - |
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then
        mkdir -p history
        cp new.json "history/$CI_PIPELINE_ID.json"
      fi
  artifacts:
    when: always
    paths: [new.json]
    reports:
      junit: verdicts.xml
