import { Component, ReactNode, useEffect, useState } from 'react';
import { AlertOctagon, Menu, X } from 'react-feather';
import { useLocation } from 'react-router-dom';
import { Button, classes, Empty, Link } from '../kit';
import { Navigation } from './navigation';
import { Outage } from './outage';
import { Brand } from './sign-in';

/** Keeps the navigation working when a page cannot be drawn. */
class PageBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty
        icon={AlertOctagon}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {this.state.error.message}
      </Empty>
    );
  }
}

export function Frame({ children }: { children: ReactNode }): JSX.Element {
  const { pathname } = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  useEffect(() => {
    setMenuOpen(false);
    scrollTo(0, 0);
  }, [pathname]);
  return (
    <div className="frame">
      <a className="skip-link button" href="#content">
        Skip to the content
      </a>
      <aside className={classes('sidebar', menuOpen && 'open')}>
        <div className="sidebar-top">
          <Link to="/">
            <Brand />
          </Link>
          <Button
            variant="quiet"
            icon={menuOpen ? X : Menu}
            aria-label="Menu"
            aria-expanded={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}
          />
        </div>
        <Navigation />
      </aside>
      <main id="content" tabIndex={-1}>
        <Outage>
          <PageBoundary key={pathname}>{children}</PageBoundary>
        </Outage>
      </main>
    </div>
  );
}
