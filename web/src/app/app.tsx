import { QueryClientProvider } from "@tanstack/react-query";
import { HashRouter, useRoutes } from "react-router";
import { queryClient } from "../api";
import { useStore } from "../api/store";
import { Toasts } from "../components";
import { language } from "../i18n";
import { routes } from "./routes";

function Routes() {
  return useRoutes(routes);
}

export function App() {
  return (
    <QueryClientProvider client={queryClient}>
      <HashRouter useTransitions={false}>
        <Routes key={useStore(language)} />
        <Toasts />
      </HashRouter>
    </QueryClientProvider>
  );
}
