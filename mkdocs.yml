site_name: searoom
site_description: Evolve game AI that people can read.
site_dir: build/site
strict: true
hooks: [docs/tools/extra_pages.py]
exclude_docs: /tools/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # or it would come from another host
  icon:
    logo: material/sail-boat
  palette:
    primary: custom
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs]
extra_css: [theme/site.css]
extra:
  # The offline plugin fetches a script from another host, unless one with such a name is listed.
  polyfills: [theme/iframe-worker.js]

plugins:
  - search
  - offline
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            allow_inspection: false
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            line_length: 80

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # As on GitHub, so that a link to a heading works in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

# docs/tools/extra_pages.py makes index.md, and the pages under api/ and repository/.
nav:
  - Home: index.md
  - Tutorials:
      - tutorials/break-a-defence.md
      - tutorials/influence-maps.md
      - tutorials/own-game.md
      - tutorials/shipping.md
      - tutorials/compare-methods.md
  - How to:
      - Work on a level:
          - how-to/studio.md
          - how-to/explore.md
          - how-to/harden.md
          - how-to/tiled-levels.md
      - Tune and export:
          - how-to/tuning.md
          - how-to/tuning-programs.md
          - how-to/genes.md
          - how-to/export.md
          - how-to/export-micro.md
      - Extend your game:
          - how-to/own-loop.md
          - how-to/fog.md
          - how-to/jit.md
      - Run experiments:
          - how-to/runs.md
          - how-to/ranking.md
          - how-to/reading-a-champion.md
          - how-to/own-methods.md
          - how-to/cluster.md
          - how-to/rl.md
          - how-to/smax.md
          - how-to/microrts.md
  - Reference:
      - General:
          - reference/commands.md
          - reference/replays.md
          - reference/glossary.md
      - Games:
          - reference/flag.md
          - reference/files.md
          - reference/levels.md
          - reference/lagoon.md
          - reference/frontier.md
          - reference/arena.md
          - reference/environments.md
      - Players:
          - reference/imai.md
          - reference/imai-frontier.md
          - reference/micro.md
      - Spatial toolkit:
          - reference/spatial.md
          - reference/paths.md
          - reference/sight.md
          - reference/terrain.md
          - reference/trees.md
      - Methods:
          - reference/methods.md
          - reference/coevolution.md
          - reference/tuning-methods.md
  - API:
      - api/searoom.md
      - api/searoom.spatial.md
      - api/searoom.arena.md
      - api/searoom.imai.md
      - api/searoom.micro.md
      - api/searoom.evolution.md
      - api/searoom.envs.md
      - api/searoom.jit.md
      - api/searoom.games.smax.md
      - api/searoom.studio.md
  - The project:
      - figures.md
      - tactics-paper.md
      - strategy-paper.md
      - contributing.md
      - repository/CHANGELOG.md
