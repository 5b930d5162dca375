schema: schema/schema.graphql
documents: ["web/src/**/*.{ts,tsx}", "!web/src/generated/**"]
generates:
  web/src/generated/:
    preset: client
    presetConfig:
      fragmentMasking: false
    config:
      documentMode: string
      enumsAsTypes: true
      useTypeImports: true
      scalars:
        DateTimeISO: string
