package gitremoteprocessor

// Config holds the settings of git_remote. None of them keeps a remote's credentials.
type Config struct {
	// CollectVCS keeps the repository's identity. When false, all of it is removed.
	CollectVCS bool `mapstructure:"collect_vcs"`
	// FoldKeyFile holds the key of the hash that keeps metric series apart. When empty, the key is new with each process.
	FoldKeyFile string `mapstructure:"fold_key_file"`
}

// Validate accepts every value: the key file is checked when the processor starts.
func (*Config) Validate() error {
	return nil
}
