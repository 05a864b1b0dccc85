module.exports = { dirname: __dirname, filename: __filename, own: module.filename, isMain: require.main === module, sizes: require.resolve("./deep/sizes.json"), computed: (name) => require(name) };
