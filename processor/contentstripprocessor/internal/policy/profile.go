package policy

import (
	"bytes"
	"embed"
	"fmt"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed profiles/*.yaml
var profileFiles embed.FS

// profile is one file in profiles/, whose format the README of content_strip describes.
type profile struct {
	Scopes   []string            `yaml:"scopes"`
	Spans    []string            `yaml:"spans"`
	OwnSpans []string            `yaml:"own_spans"`
	Events   []string            `yaml:"events"`
	Keys     map[string][]string `yaml:"keys"`
	OwnKeys  map[string][]string `yaml:"own_keys"`
}

var loadProfiles = sync.OnceValues(func() ([]profile, error) {
	files, err := profileFiles.ReadDir("profiles")
	if err != nil {
		return nil, err
	}
	profiles := make([]profile, len(files))
	for i, file := range files {
		text, err := profileFiles.ReadFile("profiles/" + file.Name())
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&profiles[i]); err != nil {
			return nil, fmt.Errorf("profile %s: %w", file.Name(), err)
		}
	}
	return profiles, nil
})
