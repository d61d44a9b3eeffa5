/** The console: a sign-in form, then a header above the view that the address names. */

import { h, loadInto, problem, show } from './dom.js';
import { history } from './history.js';
import { objects } from './objects.js';
import { tasks } from './tasks.js';
import { worksheet } from './worksheet.js';
import { type View, Workspace } from './workspace.js';

const VIEWS = { Worksheet: worksheet, Objects: objects, History: history, Tasks: tasks };

const brand = (): HTMLElement => h('h1', {}, h('img', { src: '/console/icon.svg', alt: '' }), 'Quinzee');

function rolePicker(workspace: Workspace, onChange: () => void): HTMLElement {
  const fault = h('span');
  const change = () =>
    loadInto(fault, async () => {
      await workspace.useRole(roles.value, secondary.checked);
      onChange();
      return [];
    });
  const roles = h('select', { 'aria-label': 'Role', onchange: change });
  const secondary = h('input', { type: 'checkbox', checked: true, onchange: change });
  const refresh = () =>
    loadInto(roles, async () =>
      (await workspace.roles()).map((role) => h('option', { value: role, selected: role === workspace.role }, role)),
    );
  workspace.addEventListener('context', refresh);
  refresh();
  return h(
    'div',
    { class: 'roles' },
    fault,
    roles,
    h('label', { title: 'Count your other roles too, as Snowflake does by default' }, secondary, ' Secondary'),
  );
}

function start(workspace: Workspace): void {
  const views = Object.entries(VIEWS).map(([label, build]): [HTMLAnchorElement, View] => [
    h('a', { href: `#${label.toLowerCase()}` }, label),
    build(workspace),
  ]);
  function route(): void {
    const [hash = '', argument = ''] = location.hash.split('/');
    const chosen = views.find(([link]) => link.hash === hash) ?? views[0];
    for (const pair of views) {
      pair[0].ariaCurrent = pair === chosen ? 'page' : null;
      pair[1].element.hidden = pair !== chosen;
    }
    chosen?.[1].open(argument);
  }
  const signOut = h('button', { onclick: () => workspace.logOut().then(() => location.reload()) }, 'Sign out');
  const links = h(
    'nav',
    { class: 'grows', 'aria-label': 'Views' },
    views.map(([link]) => link),
  );
  show(
    document.body,
    h('header', {}, brand(), links, rolePicker(workspace, route), signOut),
    views.map(([, view]) => view.element),
  );
  addEventListener('hashchange', route);
  addEventListener('pagehide', () => workspace.logOut());
  route();
}

function signIn(): void {
  const user = h('input', { autocomplete: 'username', required: true, autofocus: true });
  const password = h('input', { type: 'password', autocomplete: 'current-password', required: true });
  const fault = h('div');
  function onsubmit(event: Event): void {
    event.preventDefault();
    Workspace.logIn(user.value, password.value).then(start, (error) => show(fault, problem(error)));
  }
  const fields = [h('label', {}, 'User', user), h('label', {}, 'Password', password)];
  show(
    document.body,
    h('form', { class: 'sign-in', onsubmit }, brand(), fields, h('button', { class: 'primary' }, 'Sign in'), fault),
  );
}

signIn();
