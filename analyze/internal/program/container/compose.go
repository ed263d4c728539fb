package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

var composeConfigForms = rewrite.Forms{
	WithoutSecret: "To check the configuration, add --quiet. To see it without the values, add --no-interpolate --no-env-resolution.",
}

// composeConfig prints the configuration with the values of its settings files:
// those that fill in its variables, .env by default, and each service's env_file.
func composeConfig(c *program.Call) {
	if c.Has("--quiet", "--services", "--volumes", "--networks", "--profiles", "--images", "--hash", "--variables") {
		return
	}
	named, dir := c.AllValues("--file"), "."
	if len(named) > 0 {
		dir = path.Dir(named[0].Text)
	}
	dir = cmp.Or(c.ValueText("--project-directory"), dir)
	if len(named) == 0 {
		dir, named = composeFiles(c, dir)
	}
	at := func(name string) effect.Word { return c.Words[0].With(path.Join(dir, name)) }
	var text string
	if len(named) > 0 {
		text = c.Contents(named)
	}

	var shown []effect.Word
	if !c.Has("--no-interpolate") {
		shown = c.EnvFiles
		mayInterpolate := strings.Contains(text, "$") || program.HasHole(text) || c.Has("--environment")
		if shown == nil && mayInterpolate && c.Kind(at(".env").Text) != paths.Missing {
			shown = []effect.Word{at(".env")}
		}
	}
	if !c.Has("--no-env-resolution") {
		for _, file := range named {
			for _, name := range envFiles(c.Content(file.Text)) {
				shown = append(shown, at(name))
			}
		}
	}
	use := program.RoleLoad
	if c.Has("--output") || c.Out != nil && c.Out.File != "" {
		use = program.RoleRead
	}
	c.Traits |= effect.PrintsLoads
	for _, file := range shown {
		c.Apply(use, file)
	}
}

// composeFiles returns the nearest directory, from start upwards, that has Compose files, and those files.
func composeFiles(c *program.Call, start string) (dir string, files []effect.Word) {
	for dir := range pathname.Upward(c.Realpath(start)) {
		for name := range strings.FieldsSeq("compose docker-compose compose.override docker-compose.override") {
			for _, file := range [...]string{path.Join(dir, name+".yaml"), path.Join(dir, name+".yml")} {
				if c.Kind(file) == paths.File {
					files = append(files, c.Words[0].With(file))
				}
			}
		}
		if files != nil {
			return dir, files
		}
	}
	return start, nil
}

// envFiles returns the env_file of each service in a Compose file: one name, a list, or a list of paths with options.
func envFiles(text string) (names []string) {
	root := manifest.YAML(text)
	for _, service := range slices.Concat(root.Get("services").Fields(), root.Get("include").Items()) {
		for _, file := range service.Get("env_file").Items() {
			names = append(names, cmp.Or(file.Get("path"), file).Text)
		}
	}
	return names
}
