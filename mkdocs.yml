site_name: tsc
site_description: Research on traffic lights that learn, on SUMO
strict: true
use_directory_urls: false  # so that the site also opens from the disk
hooks:
  - tools/docs/site.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # fetch no fonts from other hosts
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes

extra_css:
  - site.css

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # the anchors that GitHub makes

# index.md, changelog.md and contributing.md are README.md and its neighbours, which the hooks add.
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - guides/city.md
      - guides/retiming.md
      - guides/method.md
      - guides/algorithm.md
      - guides/any-network.md
      - guides/objectives.md
      - guides/logs.md
      - guides/look-ahead.md
      - guides/language-models.md
      - guides/study.md
      - guides/cluster.md
      - guides/training.md
      - guides/python.md
  - Scenarios:
      - scenarios/sumo.md
      - scenarios/openstreetmap.md
      - scenarios/cityflow.md
      - scenarios/counts.md
      - scenarios/random.md
      - scenarios/conditions.md
  - Rules:
      - rules/README.md
      - program: rules/program.md
      - actuated: rules/actuated.md
      - delay-based: rules/delay-based.md
      - uniform: rules/uniform.md
      - webster: rules/webster.md
      - sotl: rules/sotl.md
      - max-pressure: rules/max-pressure.md
      - advanced-mp: rules/advanced-mp.md
      - self-control: rules/self-control.md
      - schedule: rules/schedule.md
      - greedy: rules/greedy.md
      - random: rules/random.md
      - rollout: rules/rollout.md
  - Algorithms:
      - algorithms/README.md
      - phase-dqn: algorithms/phase-dqn.md
      - phase-ppo: algorithms/phase-ppo.md
      - pretrained: algorithms/pretrained.md
      - dqn: algorithms/dqn.md
      - apex: algorithms/apex.md
      - ddpg: algorithms/ddpg.md
      - a2c: algorithms/a2c.md
      - ppo: algorithms/ppo.md
      - Published methods:
          - algorithms/published/README.md
          - presslight: algorithms/published/presslight.md
          - frap: algorithms/published/frap.md
          - mplight: algorithms/published/mplight.md
          - colight: algorithms/published/colight.md
          - advanced-colight: algorithms/published/advanced-colight.md
          - qmix: algorithms/published/qmix.md
          - ma2c: algorithms/published/ma2c.md
          - mappo: algorithms/published/mappo.md
  - Results: results.md
  - Performance: performance.md
  - Reference:
      - reference/README.md
      - reference/glossary.md
      - reference/flags.md
      - reference/options.md
      - reference/api.md
      - reference/observations.md
      - reference/models.md
      - reference/batches.md
      - reference/your-code.md
      - reference/timing.md
      - reference/lamps.md
      - reference/guard.md
      - reference/measurement.md
      - reference/movements.md
      - reference/jams.md
      - reference/runs.md
      - reference/data-sets.md
  - Development:
      - Contributing: contributing.md
      - Architecture: architecture.md
      - Changelog: changelog.md
