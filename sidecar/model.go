package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
)

// addModelFlags returns what opens the model once the flags are parsed. The
// key has no flag, because other users can read a command line.
func addModelFlags(flags *pflag.FlagSet) (open func() (*model.Client, error)) {
	var config model.Config
	flags.StringVar(&config.Model, "model", "", "the `NAME` of the model to chat with; its key, if any, is SIDECAR_API_KEY")
	flags.StringVar(&config.BaseURL, "base-url", "", "the `URL` of an OpenAI-compatible server, ending in /v1")
	flags.DurationVar(&config.Timeout, "model-timeout", model.DefaultTimeout, "the longest wait for the next piece of the model's reply")
	flags.StringArrayVar(&config.Headers, "model-header", nil, "another `HEADER` for the model's server, as \"Name: value\"; give a secret one in SIDECAR_MODEL_HEADER")
	flags.BoolVar(&config.TextOnly, "model-text-only", false, "never send the model a tool's images")
	return func() (*model.Client, error) {
		config.APIKey = os.Getenv("SIDECAR_API_KEY")
		return model.New(config)
	}
}
