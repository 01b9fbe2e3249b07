// Conveniences only: every page works without this file.

// The arrow keys walk from the search box through its suggestions, and Escape closes them.
document.addEventListener("keydown", (event) => {
  const box = event.target.closest(".search-box");
  if (!box) return;
  const stops = [...box.querySelectorAll("[type=search], .suggestions a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape" && stops.length > 1) {
    event.preventDefault();
    stops[0].focus();
    box.querySelector(".suggestions").replaceChildren();
  }
});

// Safari does not focus a clicked link, so the list would close before the click lands.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest(".suggestions")) event.preventDefault();
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    menu.open = menu.contains(event.target);
  }
});
