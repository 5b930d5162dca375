<?xml version="1.0" encoding="UTF-8" ?>
<XMLDB PATH="question/bank/itemwise/db" VERSION="20270102" COMMENT="Tables of the Itemwise plugin"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="../../../../lib/xmldb/xmldb.xsd"
>
  <TABLES>
    <TABLE NAME="qbank_itemwise_course" COMMENT="The courses that have opted in">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="courseid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="userid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false" COMMENT="Who opted in"/>
        <FIELD NAME="remoteid" TYPE="char" LENGTH="100" NOTNULL="false" SEQUENCE="false" COMMENT="The course's id in Itemwise"/>
        <FIELD NAME="digest" TYPE="char" LENGTH="64" NOTNULL="false" SEQUENCE="false" COMMENT="Of the cached difficulties"/>
        <FIELD NAME="timesynced" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="When the last run without a problem began"/>
        <FIELD NAME="problem" TYPE="text" NOTNULL="false" SEQUENCE="false"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
        <KEY NAME="courseid" TYPE="foreign-unique" FIELDS="courseid" REFTABLE="course" REFFIELDS="id"/>
        <KEY NAME="userid" TYPE="foreign" FIELDS="userid" REFTABLE="user" REFFIELDS="id"/>
      </KEYS>
    </TABLE>
    <TABLE NAME="qbank_itemwise_sent" COMMENT="A hash of each entry, quiz and attempt as it was when sent">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="courseid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="kind" TYPE="char" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="itemid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="hash" TYPE="char" LENGTH="40" NOTNULL="true" SEQUENCE="false"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
      </KEYS>
      <INDEXES>
        <INDEX NAME="item" UNIQUE="true" FIELDS="courseid, kind, itemid"/>
      </INDEXES>
    </TABLE>
    <TABLE NAME="qbank_itemwise_difficulty" COMMENT="The cache from which the column is drawn">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="courseid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="entryid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="errorrate" TYPE="number" LENGTH="8" DECIMALS="7" NOTNULL="true" SEQUENCE="false" COMMENT="The column's order"/>
        <FIELD NAME="details" TYPE="text" NOTNULL="true" SEQUENCE="false" COMMENT="JSON"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
      </KEYS>
      <INDEXES>
        <INDEX NAME="entry" UNIQUE="true" FIELDS="courseid, entryid"/>
      </INDEXES>
    </TABLE>
  </TABLES>
</XMLDB>
