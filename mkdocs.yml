site_name: Slipway
site_description: Builds OS images, kernel modules, container images and pipelines on Kubernetes, from Backstage
plugins: [techdocs-core]
theme:
  name: material
  # TechDocs shows nothing until every stylesheet has loaded, and a portal may not reach Google's fonts.
  font: false
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
nav:
  - Overview: index.md
  - Getting started:
      - Tour of the demo: tour.md
      - Install: install.md
      - Builds and runs: builds.md
      - The portal: portal.md
      - Migration: migration.md
  - Building:
      - Source builds: source-builds.md
      - Dockerfiles: dockerfiles.md
      - Buildpacks: buildpacks.md
      - Pipelines: pipelines.md
      - Phases: phases.md
      - Outputs and test reports: reports.md
      - OS images: os-images.md
      - Kernel modules: kernel-modules.md
      - Secure Boot: secure-boot.md
      - From a driver to an OS image: driver-to-image.md
      - Git: git.md
      - Logs: logs.md
  - Automating and releasing:
      - Triggers: triggers.md
      - Schedules: schedules.md
      - Chains: chains.md
      - SBOMs and provenance: provenance.md
      - Packages: packages.md
      - Scanning: scanning.md
      - Promotions: promotions.md
      - Templates, MCP and events: automation.md
      - HTTP API: api.md
  - Operating and developing:
      - Clusters: clusters.md
      - Access: access.md
      - Git hosts: git-hosts.md
      - Networks: networks.md
      - Builders: builders.md
      - Operations: operations.md
      - Security: security.md
      - Upgrading: upgrading.md
      - Performance: performance.md
      - What has run: tested.md
      - Field reference: reference.md
      - Extending: extending.md
      - Architecture: architecture.md
      - Development: development.md
