/** Keeps what was made for the last few keys, which are numbers or JSON data. */
export function remembered<Plan, Key = number>(make: (key: Key) => Plan): (key: Key) => Plan {
  const plans = new Map<Key | string, Plan>();
  return (key) => {
    const name = typeof key === 'object' ? JSON.stringify(key) : key;
    const plan = plans.get(name) ?? make(key);
    plans.delete(name);
    plans.set(name, plan);
    if (plans.size > 12) plans.delete([...plans.keys()][0]);
    return plan;
  };
}
