// Without this, the handout is one long page of the same text and figures.
"use strict";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const players = [];

// The last place on the slider is the figure itself.
function addPlayer(template) {
  const picture = template.previousElementSibling;
  const sources = [...template.content.children, picture].map((image) => image.getAttribute("src"));
  const last = sources.length - 1;
  const button = make("button", { type: "button" }, "Play");
  const slider = make("input", { type: "range", max: last, value: last });
  const place = make("output", {});
  let clock = null;

  function show(index) {
    slider.value = index;
    picture.src = sources[index];
    place.textContent = index === last ? "Figure" : `${index + 1} of ${last}`;
  }
  function pause() {
    clearInterval(clock);
    clock = null;
    button.textContent = "Play";
  }
  function play() {
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    clock = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (slider.valueAsNumber === last) pause();
    }, Math.min(1500, 5000 / last));
  }

  slider.setAttribute("aria-label", template.dataset.shows);
  button.title = template.dataset.shows;
  button.addEventListener("click", () => (clock === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  picture.classList.add("framed");
  template.after(make("div", { className: "player" }, button, slider, place));
  show(last);
  players.push({ pause });
}

function addSteps(steps) {
  const whole = steps.length;
  const back = make("button", { type: "button", id: "back" }, "Back");
  const next = make("button", { type: "button", id: "next" }, "Next");
  const titles = steps.map((step) => step.querySelector("h2").textContent);
  const picker = make("select", { id: "steps" }, ...[...titles, "All steps"].map((title) => make("option", {}, title)));
  let current = 0;

  function show(index) {
    current = index;
    picker.selectedIndex = index;
    steps.forEach((step, own) => step.classList.toggle("elsewhere", index !== whole && index !== own));
    document.body.classList.toggle("later", index > 0 && index !== whole);
    back.disabled = index === 0 || index === whole;
    next.disabled = index >= whole - 1;
    players.forEach((player) => player.pause());
    scrollTo(0, 0);
  }
  function go(index) {
    show(index);
    location.hash = index === whole ? "all" : `step-${index + 1}`;
  }
  function followAddress() {
    const number = Number(location.hash.replace("#step-", ""));
    const index = location.hash === "#all" ? whole : Number.isInteger(number) && steps[number - 1] ? number - 1 : 0;
    if (index !== current) show(index);
  }

  picker.setAttribute("aria-label", "Step");
  picker.addEventListener("change", () => go(picker.selectedIndex));
  back.addEventListener("click", () => go(current - 1));
  next.addEventListener("click", () => go(current + 1));
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
    if (event.key === "ArrowLeft") back.click();
    if (event.key === "ArrowRight") next.click();
  });
  document.body.append(make("nav", {}, back, picker, next));
  show(0);
  followAddress();
}

document.querySelectorAll("figure template").forEach(addPlayer);
addSteps([...document.querySelectorAll("section")]);
