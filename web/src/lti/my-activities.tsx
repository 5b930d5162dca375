import { ClipboardList } from "lucide-react";
import { Link } from "react-router";
import { graphql, useData } from "../api";
import { Card, Empty, Loaded, Page, Table } from "../components";
import { texts } from "../i18n";
import { words } from "../i18n/words";
import { privacyWords } from "../pages/privacy/words";
import { activityWords, availabilities } from "./words";

const t = texts({
  none: ["There is nothing for you here", "Hier gibt es nichts für Sie"],
  noneHow: [
    "Students open each activity from its link in the course.",
    "Studierende öffnen jede Aktivität über ihren Link im Kurs.",
  ],
});

const MyActivities = graphql(`
  query MyActivities {
    myActivities {
      id
      name
      availability
    }
  }
`);

export default function MyActivitiesPage() {
  return (
    <Page title={activityWords.activities} narrow>
      <Loaded query={useData(MyActivities)}>
        {({ myActivities }) => (
          <Card>
            {myActivities.length === 0 ? (
              <Empty icon={ClipboardList} title={t.none}>
                {t.noneHow}
              </Empty>
            ) : (
              <Table
                label={activityWords.activities}
                rows={myActivities}
                columns={[
                  {
                    head: words.name,
                    cell: ({ id, name }) => (
                      <Link className="title-link" to={id}>
                        {name}
                      </Link>
                    ),
                  },
                  { head: words.status, cell: ({ availability }) => availabilities[availability] },
                ]}
              />
            )}
          </Card>
        )}
      </Loaded>
      <Link to="/my/privacy">{privacyWords.stored}</Link>
    </Page>
  );
}
