# For Mesa's repository. Set PASSDIFF_URL to where passdiff can be cloned.
stages: [fuzz, merge]

.passdiff:
  image: debian:12
  variables:
    GIT_DEPTH: "0"
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$PASSDIFF_URL" /opt/passdiff
    - export PASSDIFF_MESA="$CI_PROJECT_DIR"

gate:
  extends: .passdiff
  stage: fuzz
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: passdiff-gate
    paths: [.cache/passdiff/baselines]
    when: always
  script:
    - /opt/passdiff/tools/gate . "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --out gate
  artifacts:
    when: always
    paths: [gate]
    reports:
      junit: gate/junit.xml

nightly:
  extends: .passdiff
  stage: fuzz
  parallel: 4
  timeout: 2h
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  cache:
    key: passdiff-campaign
    paths: [campaign]
    policy: pull
  script:
    - if [ -d campaign ]; then mv campaign "shard-$CI_NODE_INDEX"; fi
    - >
      /opt/passdiff/passdiff fuzz mesa --engine libfuzzer --time 1h
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*]

merge:
  extends: .passdiff
  stage: merge
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  cache:
    key: passdiff-campaign
    paths: [campaign]
    policy: push
  script:
    - /opt/passdiff/passdiff merge shard-* --out campaign
  artifacts:
    paths: [campaign]
    reports:
      junit: campaign/junit.xml
