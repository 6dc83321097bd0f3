/** As the user would type them. */
export function formatSettings(settings: object): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
    .join(', ');
}
