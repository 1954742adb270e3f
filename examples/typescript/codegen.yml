schema: ../../schema.graphql
documents: src/operations.graphql
generates:
  src/generated.ts:
    plugins: [typescript, typescript-operations, typed-document-node]
    config:
      # Money is exact, so a Decimal stays a string.
      scalars: { Date: string, DateTime: string, Decimal: string, Upload: File }
      strictScalars: true
      enumsAsTypes: true
      useTypeImports: true
