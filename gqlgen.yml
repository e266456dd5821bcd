# Generator settings that every subgraph shares. tools/generate adds each subgraph's own paths:
# subgraphs/<name>/*.graphqls in, graph/<name>/ out. Resolvers are written by hand.
schema:
  - subgraphs/shared.graphqls

federation:
  version: 2

# The gateway reads these from the supergraph.
directives:
  cacheControl:
    skip_runtime: true
  vary:
    skip_runtime: true

models:
  CacheControlScope:
    model: github.com/99designs/gqlgen/graphql.String
  ID:
    model: tidings/internal/id.ID
  Int:
    model: github.com/99designs/gqlgen/graphql.Int
  DateTime:
    model: tidings/internal/scalar.DateTime

omit_complexity: true
omit_getters: true
omit_root_models: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
