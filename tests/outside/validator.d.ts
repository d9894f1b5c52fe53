declare module "gltf-validator" {
  export function validateBytes(bytes: Uint8Array): Promise<{
    issues: { messages: { code: string; pointer?: string; severity: number }[] };
  }>;
}
