"""The hello add-on. aamio-addon.json says what it offers, and process.py answers."""
