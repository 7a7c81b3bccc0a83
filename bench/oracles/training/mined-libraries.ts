import { javaLibrary, type Library, npmLibrary, pythonLibrary } from '../../oracle-checks/libraries';

// No library here has a row in Jdoctor's or Tratto's sets, or is derived from one that has.

/** The scorer learns from these. All are under the Apache, BSD or MIT licences. */
export const taughtLibraries: Library[] = [
  ...[
    'joda-time:joda-time:2.12.7',
    'org.threeten:threeten-extra:1.8.0',
    'io.jenetics:jenetics:7.2.0',
    'io.vavr:vavr:0.10.4',
    'net.sf.jung:jung-api:2.1.1',
    'org.apfloat:apfloat:1.14.0',
    'org.jscience:jscience:4.3.1',
    'org.decimal4j:decimal4j:1.0.3',
    'io.reactivex.rxjava3:rxjava:3.1.8',
    'org.apache.mahout:mahout-math:0.13.0',
    'org.apache.commons:commons-compress:1.26.1',
    'org.apache.commons:commons-configuration2:2.10.1',
    'commons-beanutils:commons-beanutils:1.9.4',
    'org.apache.lucene:lucene-core:9.10.0',
    'org.apache.sis.core:sis-utility:1.4',
    'com.opengamma.strata:strata-collect:2.12.35',
    'org.springframework:spring-core:6.1.5',
  ].map(javaLibrary),
  pythonLibrary('cirq-core==1.3.0', 'cirq'),
  pythonLibrary('torchmetrics==1.3.2', 'torchmetrics'),
  pythonLibrary('monai==1.3.0', 'monai'),
  npmLibrary('@cesium/engine@8.0.0', 'Source/Core'),
];

/** These only measure. Do not read their sentences, or the scorer's errors on them. */
export const leftOutLibraries: Library[] = [
  ...[
    'org.joda:joda-money:1.0.4',
    'one.util:streamex:0.8.2',
    'io.projectreactor:reactor-core:3.6.4',
    'org.apache.poi:poi:5.2.5',
    'org.apache.tuweni:tuweni-bytes:2.3.1',
    'io.jenetics:jpx:3.1.0',
    'com.github.ben-manes.caffeine:caffeine:3.1.8',
  ].map(javaLibrary),
  pythonLibrary('keras==2.15.0', 'keras/src'),
  pythonLibrary('qiskit-algorithms==0.3.0', 'qiskit_algorithms'),
  npmLibrary('three@0.176.0', 'src'),
  npmLibrary('@stdlib/array@0.3.3', 'base'),
];
