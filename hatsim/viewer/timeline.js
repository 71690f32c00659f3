// Draws the marks under the timeline, in a lane for each kind.

// Returns a lane for each kind of mark in these frames, with the steps that have it.
function lanesOf(frames) {
  const lanes = new Map();
  for (const [step, frame] of frames.entries()) {
    for (const [symbol, meaning] of frame.marks) {
      const key = `${symbol} ${meaning}`;
      if (!lanes.has(key)) lanes.set(key, { symbol, meaning, steps: [] });
      lanes.get(key).steps.push(step);
    }
  }
  return [...lanes.values()];
}

// Symbols may overlap, so a mark takes the pointer only up to halfway to each of its neighbours.
function drawLane({ symbol, meaning, steps }, currentStep, lastStep) {
  const stepWidth = 100 / Math.max(lastStep, 1); // As a percentage of the lane.
  const lane = element("div", "lane");
  for (const [index, step] of steps.entries()) {
    const mark = element("span", step === currentStep ? "mark current" : "mark", symbol);
    mark.title = `Move ${step}: ${meaning}`;
    mark.dataset.step = step;
    mark.style.left = `${step * stepWidth}%`;
    if (index > 0) {
      const gap = (step - steps[index - 1]) * stepWidth;
      mark.style.setProperty("--reach-left", `${gap / 2}cqw`);
    }
    if (index < steps.length - 1) {
      const gap = (steps[index + 1] - step) * stepWidth;
      mark.style.setProperty("--reach-right", `${gap / 2}cqw`);
    }
    lane.append(mark);
  }
  return lane;
}

function drawLegendItem({ symbol, meaning, steps }) {
  return element("li", "", element("b", "", symbol), ` ${meaning} (${steps.length})`);
}
