/** Keeps what was made for the last few lengths. */
export function remembered<Plan>(make: (length: number) => Plan): (length: number) => Plan {
  const plans = new Map<number, Plan>();
  return (length) => {
    const plan = plans.get(length) ?? make(length);
    plans.delete(length);
    plans.set(length, plan);
    if (plans.size > 12) plans.delete([...plans.keys()][0]);
    return plan;
  };
}
