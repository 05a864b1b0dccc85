// Package js embeds the npm packages that the host supplies to every plugin.
package js

import "embed"

// Packages has a folder for each package of the scope @cadcamfun, as "npm pack" lays it out.
//
//go:embed */package.json */dist plugin-sdk/plugin.schema.json
var Packages embed.FS
