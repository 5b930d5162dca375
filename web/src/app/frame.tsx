import { LogOut } from "lucide-react";
import { Component, type ReactNode, Suspense } from "react";
import { NavLink, Outlet, useLocation } from "react-router";
import { session, signOut } from "../api/session";
import { framed } from "../api/storage";
import { useStore } from "../api/store";
import { Button, IconButton, Loading, Note, Select } from "../components";
import { language, LANGUAGES, setLanguage, texts } from "../i18n";

const t = texts({
  skip: ["Skip to the content", "Zum Inhalt springen"],
  language: ["Language", "Sprache"],
  signOut: ["Sign out", "Abmelden"],
  navigation: ["Pages", "Seiten"],
  crashed: ["This page could not be shown.", "Diese Seite konnte nicht angezeigt werden."],
  reload: ["Load it again", "Neu laden"],
});

export interface Tab {
  to: string;
  label: string;
  /** Whether it is current only on its own address, and not on those below it. */
  end?: boolean;
}

interface FrameProps {
  /** Beside the logo. */
  heading?: ReactNode;
  status?: ReactNode;
  tabs?: (Tab | false)[];
  children?: ReactNode;
}

export function Frame({ heading, status, tabs, children = <Outlet /> }: FrameProps) {
  const signedIn = "viewer" in useStore(session);
  return (
    <>
      <header className="top">
        <Button className="skip" onClick={() => document.querySelector("main")?.focus()}>
          {t.skip}
        </Button>
        <div className="top-line">
          <NavLink to="/" className="brand" aria-label="Itemwise">
            <img src="icon.svg" alt="" width="28" height="28" />
            <span>Itemwise</span>
          </NavLink>
          <div className="top-heading">{heading}</div>
          {status}
          <Select
            className="quiet"
            aria-label={t.language}
            value={language.get()}
            options={LANGUAGES}
            onChange={setLanguage}
          />
          {signedIn && !framed && (
            <IconButton label={t.signOut} onClick={signOut}>
              <LogOut />
            </IconButton>
          )}
        </div>
        {tabs && (
          <nav className="tabs" aria-label={t.navigation}>
            {tabs.map(
              (tab) =>
                tab && (
                  <NavLink key={tab.to} to={tab.to} end={tab.end}>
                    {tab.label}
                  </NavLink>
                ),
            )}
          </nav>
        )}
      </header>
      <Main>{children}</Main>
    </>
  );
}

export function BareFrame() {
  return (
    <Main>
      <Outlet />
    </Main>
  );
}

function Main({ children }: { children: ReactNode }) {
  return (
    <main tabIndex={-1}>
      <CrashBoundary key={useLocation().pathname}>
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </CrashBoundary>
    </main>
  );
}

class CrashBoundary extends Component<{ children: ReactNode }> {
  state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <Note tone="bad" action={<Button onClick={() => location.reload()}>{t.reload}</Button>}>
        {t.crashed}
      </Note>
    );
  }
}
