export * from "@cadcamfun/plugin-sdk"
