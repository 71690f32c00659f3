// Reads the replays that page.py stores in the page. The arrays are the named tuples of frames.py.

// Reverses packing.py.
function unpack(parts) {
  for (const [index, part] of parts.entries()) {
    if (Array.isArray(part)) parts[index] = part.map((member) => parts[member]);
  }
  return parts.at(-1);
}

function readReplay([title, seats, note, ending, sheet, steps, scoreNotes]) {
  return { title, seats, note, ending, sheet, steps, scoreNotes, lastStep: steps.length - 1 };
}

function readFrame([caption, areas, lines, declared, marks, trail, texts]) {
  return { caption, areas, lines, declared, marks, trail, texts };
}

function readReplays(json) {
  return unpack(JSON.parse(json)).map(readReplay);
}
