// Appended to a report: steps through every run as a user would, and leaves what it saw in the title.
'use strict';

const texts = (root, selector) => [...root.querySelectorAll(selector)].map((node) => node.textContent);
const seen = {
  heading: texts(document, 'h1')[0],
  summary: [...document.querySelectorAll('body > .scrolls tr')].map((row) => texts(row, 'th, td')),
  lowMemory: texts(document, '.low-memory li'),
  images: document.images.length,
  runs: [...document.querySelectorAll('section')].map((section) => {
    const slider = section.querySelector('input');
    slider.value = 0;
    slider.dispatchEvent(new Event('input'));
    section.querySelector('[name=Previous]').click();
    const steps = [];
    for (let step = 0; step <= Math.min(slider.max, 60); step++) {
      steps.push({
        caption: texts(section, '.caption')[0],
        phases: section.querySelectorAll('.phase').length,
        maps: [...section.querySelectorAll('.map')].map((map) =>
          [...new Set(texts(map, 'title').map((tip) => tip.split(',')[0]))]),
      });
      section.querySelector('[name=Next]').click();
    }
    section.querySelector('[name=Longest]').click();
    section.querySelector('.timeline').dispatchEvent(new MouseEvent('click', {clientX: 200}));
    return steps;
  }),
};
document.title = encodeURIComponent(JSON.stringify(seen));
