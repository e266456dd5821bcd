version: "2"

run:
  build-tags: [nodynamic]
  timeout: 15m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [tidings]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - gosec
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    gosec:
      excludes:
        - G104 # errcheck covers unchecked errors.
        - G115 # Flags every integer conversion.
        - G204 # Commands are run with argument lists, never through a shell.
        - G304 # Operators name the files that are read.
        - G404 # Secrets come from crypto/rand; math/rand gives jitter and seeded data.
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: cmd → internal/app → resolvers → graph, loaders → subgraphs → small
    # internal packages. The gateway stands apart.
    depguard:
      rules:
        gateway:
          files: ["${base-path}/gateway/**"]
          list-mode: lax
          allow: [tidings/gateway]
          deny: [{ pkg: tidings/, desc: the gateway knows nothing of the product }]
        below-the-app:
          files: ["${base-path}/resolvers/**", "${base-path}/loaders/**", "${base-path}/subgraphs/**"]
          deny: [{ pkg: tidings/internal/app, desc: only cmd and tests use the app }]
        loaders:
          files: ["${base-path}/loaders/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/loaders]
          deny: [{ pkg: tidings/, desc: loaders know no subgraph }]
        small-packages:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/{app,cli,demo,e2e,subgraph,testrig}/**"
          list-mode: lax
          allow: [tidings/internal/]
          deny:
            - { pkg: tidings/, desc: small packages sit below the subgraphs }
            - { pkg: tidings/internal/app, desc: small packages sit below the app }
        users:
          files: ["${base-path}/subgraphs/users/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/users]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
        social:
          files: ["${base-path}/subgraphs/social/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/social]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
        media:
          files: ["${base-path}/subgraphs/media/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/media]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
        feed:
          files: ["${base-path}/subgraphs/feed/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/feed]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
        search:
          files: ["${base-path}/subgraphs/search/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/search]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
        notifications:
          files: ["${base-path}/subgraphs/notifications/**"]
          list-mode: lax
          allow: [tidings/internal/, tidings/subgraphs/notifications]
          deny: [{ pkg: tidings/, desc: declare the interface that you need and let the app supply it }]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
