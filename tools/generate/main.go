// Command generate writes one subgraph's gqlgen executor to graph/<name>, from the settings in
// gqlgen.yml. It takes one subgraph for each run, because gqlgen keeps global state.
package main

import (
	"log"
	"os"
	"path"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen/config"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate SUBGRAPH")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(name string) error {
	file, err := os.Open("gqlgen.yml")
	if err != nil {
		return err
	}
	defer file.Close()
	cfg, err := config.ReadConfig(file)
	if err != nil {
		return err
	}
	cfg.SchemaFilename = append(cfg.SchemaFilename, path.Join("subgraphs", name, "*.graphqls"))
	cfg.Sources = nil
	if err := config.CompleteConfig(cfg); err != nil {
		return err
	}
	dir, pkg := path.Join("graph", name), name+"graph"
	cfg.Exec = config.ExecConfig{Filename: path.Join(dir, "executor.go"), Package: pkg}
	cfg.Model = config.PackageConfig{Filename: path.Join(dir, "models.go"), Package: pkg}
	cfg.Federation.Filename, cfg.Federation.Package = path.Join(dir, "federation.go"), pkg
	return api.Generate(cfg)
}
