package search

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// typeGlobs returns the names that the file types given to the option stand for.
func typeGlobs(c *program.Call, option string) (globs []string) {
	for w := range c.Values(option) {
		globs = append(globs, strings.Fields(fileTypeGlobs(w.Text))...)
		for added := range c.Values("--type-add") {
			if glob, ok := strings.CutPrefix(added.Text, w.Text+":"); ok {
				each, ok := wildcard.ExpandBraces(glob)
				if !ok {
					each = []string{"*"}
				}
				globs = append(globs, each...)
			}
		}
	}
	return globs
}

func fileTypeGlobs(name string) string {
	for _, t := range fileTypes {
		if program.HasField(t.names, name) {
			return t.globs
		}
	}
	return "*." + name
}

// fileTypes are those of ripgrep's common types that are not just named for their extension.
var fileTypes = []struct{ names, globs string }{
	{"c", "*.[chH] *.[chH].in *.cats"},
	{"clojure", "*.clj *.clj[csx]"},
	{"cmake", "*.cmake CMakeLists.txt"},
	{"config", "*.cfg *.conf *.config *.ini"},
	{"cpp", "*.[ChH] *.cc *.hh *.[ch]pp *.[ch]xx *.inl"},
	{"csharp", "*.cs"},
	{"css", "*.css *.scss"},
	{"docker", "*Dockerfile*"},
	{"elixir", "*.ex *.exs *.eex *.heex"},
	{"haskell", "*.hs *.lhs *.hsc"},
	{"html", "*.htm *.html *.ejs"},
	{"java", "*.java *.jsp *.jspx *.properties"},
	{"js", "*.js *.jsx *.[cm]js *.vue"},
	{"json", "*.json *.sarif composer.lock"},
	{"kotlin", "*.kt *.kts"},
	{"license", "LICEN[CS]E* *[.-]LICEN[CS]E* COPYING* COPYRIGHT* NOTICE*"},
	{"lock", "*.lock package-lock.json"},
	{"make", "*.mak *.mk [Mm]akefile [Mm]akefile.* GNUmakefile"},
	{"md markdown", "*.md *.mdx *.markdown *.mdown *.mkdn"},
	{"perl", "*.pl *.pm *.perl *.t"},
	{"protobuf", "*.proto"},
	{"py python", "*.py *.pyi"},
	{"readme", "README* *README"},
	{"ruby", "*.rb *.rbw *.gemspec Gemfile Rakefile config.ru .irbrc"},
	{"rust", "*.rs"},
	{"sh", "*.sh *.bash *.[ckz]sh *.bashrc *.env .bash_* .profile .zshrc .zshenv .zprofile"},
	{"tf", "*.tf *.tf.json *.tfvars *.tfvars.json .terraformrc"},
	{"toml", "*.toml Cargo.lock"},
	{"ts typescript", "*.ts *.tsx *.[cm]ts"},
	{"xml", "*.xml *.xsd *.xsl *.xslt *.dtd *.xhtml"},
	{"yaml", "*.yaml *.yml"},
	{"all", "[!.]*"},
}
