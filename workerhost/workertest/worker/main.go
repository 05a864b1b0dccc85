// Command worker is a plugin worker and nothing else.
package main

import "github.com/pluginhost/pluginhost/workerhost"

func main() { workerhost.Main() }
