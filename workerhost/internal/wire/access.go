package wire

// AccessNames are the names in a manifest's access block.
type AccessNames struct {
	// Hosts have their origins, or "" if not granted. Secrets have their placeholders.
	Hosts, Secrets map[string]string `json:",omitempty"`
	Folders        []string          `json:",omitempty"`
}

// The class and the _tag of the error that refused access throws.
const (
	AccessClass = "AccessError"
	AccessTag   = "AccessDenied"
)

// The requests of granted access, each with one argument. AccessPrefix also goes before the Methods of storage.
const (
	AccessPrefix = "access."

	Fetch      = AccessPrefix + "fetch"
	ReadBody   = AccessPrefix + "readBody"
	CloseBody  = AccessPrefix + "closeBody"
	ReadFile   = AccessPrefix + "readFile"
	WriteFile  = AccessPrefix + "writeFile"
	RemoveFile = AccessPrefix + "removeFile"
	StatFile   = AccessPrefix + "statFile"
	ListFolder = AccessPrefix + "listFolder"
)
